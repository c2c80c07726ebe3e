"""The book's real multiplexes. Its appendix on the data sets has their credit and terms."""

from pathlib import Path

import pandas as pd

from mxlib.data.multiplex import Multiplex


def aarhus() -> Multiplex:
    """Five kinds of tie among 61 members of the computer science department at Aarhus.

    The layers are coauthor, facebook, leisure, lunch and work. `node_data` has each
    person's research `group` and `role`. Six people have no group and share the group
    "none"; two belong to two groups, and each of those pairs ("G2/G3", "G2/G6") counts
    as a group of its own.

    Data: M. Magnani, B. Micenková and L. Rossi, arXiv:1303.4986 (2013).

    >>> mx.datasets.aarhus()
    <Multiplex: 61 nodes, 5 layers, 620 links, undirected, binary>
    """
    return _with_attributes("aarhus")


def florence() -> Multiplex:
    """Marriage and business ties among 15 families of fifteenth-century Florence.

    `node_data` has each family's `wealth`, its seats on the city's council (`priorates`)
    and its `total_ties` in the larger study from which these families are taken.

    Data: J. F. Padgett and C. K. Ansell, American Journal of Sociology 98, 1259 (1993).

    >>> mx.datasets.florence()
    <Multiplex: 15 nodes, 2 layers, 35 links, undirected, binary>
    """
    return _with_attributes("florence")


def celegans(*, directed: bool = False, weighted: bool = False) -> Multiplex:
    """Chemical synapses and electrical junctions among 279 neurons of the worm C. elegans.

    With `directed`, a chemical link runs from sender to receiver, and an electrical one
    runs both ways. With `weighted`, a link's weight is its number of synapses or junctions;
    an undirected chemical link adds up both directions.

    Data: L. R. Varshney et al., PLoS Computational Biology 7, e1001066 (2011), by way of
    the OpenWorm project.

    >>> mx.datasets.celegans().links().to_dict()
    {'chemical': 1961, 'electrical': 514}
    """
    table = _read("celegans_links")
    if not directed:  # a junction is listed both ways, and must not be counted twice
        table = table[(table.layer == "chemical") | (table.source < table.target)]
    g = Multiplex.from_edges(table, weight="synapses", directed=True)
    g = g if directed else g.undirected("sum")
    return g if weighted else g.binary()


def monastery(*, weighted: bool = False) -> Multiplex:
    """Ten directed relations among 18 novices of a monastery.

    Each novice named about three others whom he liked (at three times: like1, like2, like3),
    disliked, esteemed, and so on. With `weighted`, a link's weight is the rank that the source
    gives the choice, from 1 to 3. Ranks are not amounts, so think before adding them up.
    The names in the three "like" layers are corrected, as the appendix on the data explains.

    Data: S. F. Sampson, PhD thesis, Cornell University (1968).

    >>> mx.datasets.monastery()
    <Multiplex: 18 nodes, 10 layers, 510 links, directed, binary>
    """
    table = _read("monastery_links")
    return Multiplex.from_edges(table, weight="rank" if weighted else None, directed=True)


def food_trade(*, weighted: bool = True) -> Multiplex:
    """Exports of 96 farm and food products among 124 countries in 2011, in tonnes.

    Layers have short names; `food_products` gives the full ones.

    Data: FAO, FAOSTAT, under CC BY-NC-SA 3.0 IGO, which rules out commercial use.

    >>> mx.datasets.food_trade()
    <Multiplex: 124 nodes, 96 layers, 135,232 links, directed, weighted>
    """
    table, short = _read("food_trade_links", ".csv.xz"), food_products()
    table["layer"] = table["product"].map(pd.Series(short.index, short.to_numpy()))
    g = Multiplex.from_edges(
        table,
        source="exporter",
        target="importer",
        weight="tonnes",
        layers=short.index,
        directed=True,
    )
    return g if weighted else g.binary()


def food_products() -> pd.Series:
    """The source's name for each layer of `food_trade`.

    >>> mx.datasets.food_products()["maize"]
    'maize_corn'
    """
    return _read("food_trade_products").set_index("layer")["product"]


def _with_attributes(name: str) -> Multiplex:
    nodes = _read(f"{name}_nodes").set_index("node")
    return Multiplex.from_edges(_read(f"{name}_links"), directed=False, node_data=nodes)


def _read(name: str, suffix: str = ".csv") -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name(name + suffix), keep_default_na=False)
