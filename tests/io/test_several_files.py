"""One file for each layer, and workbooks."""

import pandas as pd
import pytest

import mxlib as mx


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_one_file_a_layer(tmp_path, suffix):
    g = mx.datasets.monastery(weighted=True)
    files = {layer: tmp_path / f"{layer}.{suffix}" for layer in g.layers}
    for layer, rows in g.to_edges().groupby("layer"):
        save = rows.drop(columns="layer").to_csv if suffix == "csv" else rows.to_excel
        save(files[layer], index=False)
    assert mx.read(files, directed=True) == g
    assert mx.read(files, directed=True, layers="esteem") == g.select("esteem")


def test_keys_keep_their_type_and_a_file_may_have_no_rows(save):
    files = {2011: save("from,to\nb,a\n", "a.csv"), 2012: save("from;to\n", "b.csv")}
    g = mx.read(files, directed=True, nodes=["b", "a", "c"])
    assert (g.links().to_dict(), list(g.nodes)) == ({2011: 1, 2012: 0}, ["b", "a", "c"])


def test_files_without_headers(save):
    files = {"x": save("# one\n1 2 3\n", "x.edges"), "y": save("2\t3\t0.5\n", "y.txt")}
    g = mx.read(files, directed=False, header=["source", "target", "weight"])
    assert g.to_edges().values.tolist() == [["1", "2", "x", 3], ["2", "3", "y", 0.5]]


def test_stored_layers_go_back_together(tmp_path):
    rows = [(1, 2, "x", 2), (2, 10, "y", 1)]
    g = mx.Multiplex.from_edges(rows, directed=False, nodes=[1, 2, 3, 10])
    for layer in g.layers:
        mx.write(g.select(layer), tmp_path / f"{layer}.csv")
    assert mx.read({layer: tmp_path / f"{layer}.csv" for layer in g.layers}) == g


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to,weight\na,b,1\nb,c,-1\n", "b.csv, line 3: the weight is '-1'"),
        ("from,to,weight\na,,1\n", "b.csv, line 2: the target is missing"),
        ("from,to\na,b\n", "b.csv: it lacks the weights that 'x' has.*weight=False"),
        ("from,to,layer,weight\na,b,p,1\nb,c,q,1\n", "b.csv: .*holds several: 'p', 'q'"),
    ],
)
def test_errors_name_the_file(save, text, message):
    files = {"x": save("from,to,weight\na,b,2\n", "a.csv"), "y": save(text, "b.csv")}
    with pytest.raises(ValueError, match=message):
        mx.read(files, directed=True)


def test_look_alikes_across_files_are_reported(save):
    files = {"x": save("from,to\nAnn,Bo\n", "a.csv"), "y": save("from,to\nann,Bo\n", "b.csv")}
    with pytest.warns(UserWarning, match=r"\('Ann', 'ann'\)"):
        mx.read(files, directed=True)


def test_a_sheet_of_notes_is_passed_over(tmp_path):
    g = mx.datasets.florence()
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as book:
        pd.DataFrame({"Read me": ["Ties among families"]}).to_excel(book, index=False)
        g.to_edges().to_excel(book, sheet_name="ties")
    assert mx.read(path, directed=False) == g


def test_a_workbook(tmp_path, save):
    rows = [
        ["Survey", "", "", ""],
        [""] * 4,
        ["From", "To", "Layer", "Weight"],
        [7, "007", "x", 1.234],
    ]
    rows += [["NA", "ZA", 2011, 2]]
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as book:
        for name, cells in {"ties": rows, "bad": [*rows, [7, "#N/A", "x", 1]]}.items():
            pd.DataFrame(cells).to_excel(book, sheet_name=name, header=False, index=False)
    with pytest.raises(ValueError, match="'ties', 'bad'; choose the links with sheet="):
        mx.read(path, directed=True)
    g = mx.read(path, directed=True, sheet="ties")
    assert g.to_edges().values.tolist() == [["7", "007", "x", 1.234], ["NA", "ZA", "2011", 2]]
    with pytest.raises(ValueError, match="line 6: the target is missing"):
        mx.read(path, directed=True, sheet="bad")
    with pytest.raises(ValueError, match="cannot be unpacked"):
        mx.read(save("from,to,layer\n", "text.xlsx"), directed=True)


def test_one_sheet_a_layer(tmp_path):
    g = mx.datasets.florence()
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as book:
        for layer, rows in g.to_edges().groupby("layer"):
            rows[["source", "target"]].to_excel(book, sheet_name=layer, index=False)
    with pytest.raises(ValueError, match="If each sheet is a layer, pass a dict"):
        mx.read(path, directed=False)
    sheets = dict.fromkeys(g.layers, path)
    assert mx.read(sheets, directed=False) == g
    with pytest.raises(ValueError, match="two layers the same links"):
        mx.read(sheets, directed=False, sheet="business")
