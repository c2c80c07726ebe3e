"""Where a message suggests an argument, following it gives the right multiplex or a clear error."""

import ast
import re

import numpy as np
import pandas as pd
import pytest

import mxlib as mx

ARGUMENT = re.compile(r"""(\w+)=(\[.*?\]|"[^"]*"|'[^']*'|True|False)""")
HEAD = "source,target,layer,weight\n"


def links(g):
    return "; ".join(f"{i} {j} {x} {w:g}" for i, j, x, w in g.to_edges().itertuples(index=False))


# A file, the arguments, and what each suggestion in the error then gives, in the error's order.
CASES = {
    "three columns": (
        "one.edges",
        "1 2 3\n2 3 1\n3 4 2\n",
        {"directed": True},
        ["2 3 1 1; 3 1 2 1; 4 2 3 1", "1 2 one 3; 2 3 one 1; 3 4 one 2"],
    ),
    "two columns": ("one.edges", "1 2\n2 3\n", {"directed": True}, ["1 2 one 1; 2 3 one 1"]),
    "node layer node layer": (
        "t.edges",
        "1 1 2 1\n2 1 3 1\n3 2 4 2\n",
        {"directed": True},
        ["1 2 1 1; 1 3 2 1; 2 4 3 2", "1 2 1 1; 2 3 1 1; 3 4 2 1"],
    ),
    "the same, with a link between layers": (
        "t.edges",
        "1 1 2 1\n2 1 3 1\n3 2 4 2\n3 2 3 1\n",
        {"directed": True},
        ["1 2 1 1; 1 3 2 1; 2 3 3 1; 2 4 3 2", ValueError("line 4: .*between layers")],
    ),
    "no header, below a comment": (
        "t.txt",
        "# Directed graph\n% from here to there\n1 2 5\n# more\n2 3 7\n",
        {"directed": True},
        ["2 5 1 1; 3 7 2 1", "1 2 t 5; 2 3 t 7", "1 2 5 1; 2 3 7 1"],
    ),
    "five numbers": ("t.txt", "1 1 3 2 1\n", {"directed": True}, [ValueError("between layers")]),
    "no header, with weights": ("t.csv", "a,b,x,2\n", {"directed": True}, ["a b x 2"]),
    "a header taken for none": (
        "t.csv",
        "u,v,kind\n1,2,x\n2,3,x\n",
        {"directed": True},
        [ValueError("a header of its own")],
    ),
    "no layer": ("t.csv", "from,to,weight\na,b,2\n", {"directed": True}, ["a b t 2"]),
    "no direction": ("t.csv", HEAD + "b,a,x,2\n", {}, ["b a x 2", "a b x 2"]),
    "a column of 0 and 1": (
        "t.csv",
        "from,to,layer,tie\na,b,x,1\nb,c,x,0\n",
        {"directed": True},
        ["a b x 1", "a b x 1; b c x 1"],
    ),
    "a column of yes and no": (
        "t.csv",
        "from,to,layer,knows\na,b,x,TRUE\nb,c,x,FALSE\n",
        {"directed": True},
        ["a b x 1", "a b x 1; b c x 1"],
    ),
    "a column for each layer": (
        "t.csv",
        "from,to,work,lunch\na,b,1,1\nb,c,0,1\n",
        {"directed": True},
        ["a b work 1; a b lunch 1; b c lunch 1", ValueError("'work' holds only 0 and 1")],
    ),
    "one of them named as the layer": (
        "t.csv",
        "from,to,work,lunch\na,b,1,0\nb,c,0,1\n",
        {"directed": True, "layer": "work"},
        ["a b work 1; b c lunch 1", "a b 1 1; b c 0 1"],
    ),
    "a bad weight": ("t.csv", HEAD + "a,b,x,-1\n", {"directed": True}, ["a b x 1"]),
    "repeats": ("t.csv", HEAD + "a,b,x,2\na,b,x,3\n", {"directed": True}, ["a b x 5", "a b x 3"]),
    "each way": (
        "t.csv",
        HEAD + "a,b,x,2\nb,a,x,3\n",
        {"directed": False},
        ["a b x 2; b a x 3", "a b x 5", "a b x 3"],
    ),
    "decimals": (
        "t.csv",
        "from;to;layer;weight\na;b;x;1,234\n",
        {"directed": True},
        ["a b x 1234", "a b x 1.234"],
    ),
    "Gephi's two types": (
        "t.csv",
        "Source,Target,Type,Id,layer\nb,a,Directed,0,x\nb,c,Undirected,1,x\n",
        {},
        ["b a x 1; b c x 1; c b x 1", "a b x 1; b c x 1"],
    ),
    "a layer without weights": (
        "t.mpx",
        "#EDGE ATTRIBUTES\nx,weight,NUMERIC\n#EDGES\na,b,x,2\na,b,y\n",
        {"directed": True},
        ["a b x 1; a b y 1"],
    ),
}


@pytest.mark.filterwarnings("ignore:.*(dropped|merged)")
@pytest.mark.parametrize("case", CASES)
def test_following_the_advice(save, case):
    name, text, arguments, outcomes = CASES[case]
    path = save(text, name)
    with pytest.raises(ValueError) as caught:
        mx.read(path, **arguments)
    for (key, value), outcome in zip(ARGUMENT.findall(str(caught.value)), outcomes, strict=True):
        advised = arguments | {key: ast.literal_eval(value)}
        if isinstance(outcome, ValueError):
            with pytest.raises(ValueError, match=str(outcome)):
                mx.read(path, **advised)
        else:
            assert links(mx.read(path, **advised)) == outcome


@pytest.mark.parametrize("labels", [list("abcd"), [1, 2, 3, 4]])
@pytest.mark.parametrize(
    "how",
    [
        {},
        {"sep": ";", "index_label": "who"},
        {"sep": " ", "index_label": False},
        {"index": False},
        {"sep": "\t", "index": False, "header": False},
    ],
)
def test_an_adjacency_matrix_is_named_with_code_that_loads_it(save, labels, how):
    matrix = np.array([[0, 1, 0, 0], [0, 0, 2, 0], [3, 0, 0, 1], [0, 0, 0, 0]])
    path = save("# Who asks whom\n" + pd.DataFrame(matrix, labels, labels).to_csv(**how))
    with pytest.raises(ValueError, match="adjacency matrix") as caught:
        mx.read(path, directed=True)
    load, build = str(caught.value).split("Load it with a = ")[1].split(" and then ")
    a = eval(load, {"pd": pd, "path": path})
    g = eval(build.replace("...", "True"), {"mx": mx, "a": a})
    assert g.to_numpy().tolist() == [matrix.tolist()]
    assert "header" in how or list(g.nodes) == list(map(str, labels))


@pytest.mark.parametrize(
    ("text", "layer", "advice"),
    [
        ("from,to,layer,weight\na,b,x,5\nb,c,x,n/a\n", None, "pass weight=False$"),
        ("from,to,layer,weight\na,b,x,0\nb,c,x,n/a\n", None, "write 0 for no link$"),
        ("from,to,x,y\na,b,1,\nb,c,,1\n", ["x", "y"], "write 0 for no link$"),
    ],
)
def test_ignoring_the_weights_is_not_advised_where_it_would_make_links(save, text, layer, advice):
    with pytest.raises(ValueError, match=advice):
        mx.read(save(text), layer=layer, directed=True)
    with pytest.raises(ValueError, match=advice):
        mx.Multiplex.from_edges(pd.read_csv(save(text)), layer=layer, directed=True)
