"""The names of the spatial relations between regions. This module is light, for queries to import."""

INVERSES = {"above": "below", "left": "right", "inside": "around", "touches": "touches"}
RELATIONS = INVERSES | {inverse: relation for relation, inverse in INVERSES.items()}
"""Each relation, with the one that holds the other way round."""
