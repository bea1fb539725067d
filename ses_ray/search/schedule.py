"""The sources that `auto` runs, in order. To add one, write a `search.state.Source` and list it here."""

from ses_ray.search.sources import evolution, faces, families, given, roots, special, split, terms, values
from ses_ray.search.state import Source

SOURCES: dict[str, Source] = {
    "neighbour": given.propose_neighbour,
    "ansatz": given.propose_ansatz,
    "roots": roots.propose,
    "terms": terms.propose,
    "special": special.propose,
    "values": values.propose,
    "families": families.propose,
    "faces": faces.propose,
    "split": split.propose,
    "products": terms.propose_products,
    "lifts": faces.propose_richer,
    "evolution": evolution.propose,
}
