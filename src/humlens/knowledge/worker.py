"""The process that holds a graph and runs queries. The engine cannot be interrupted, so this is killed instead."""

import gc
import os
import pickle
import queue
import sys
import threading
from typing import Any

import pyoxigraph as ox

from humlens.catalogue.database import Database
from humlens.catalogue.view import View
from humlens.errors import HumlensError, UsageError
from humlens.knowledge import queries
from humlens.knowledge.live import LiveGraph
from humlens.knowledge.sparql import GRAPH_FORMATS, LOADING, RESULT_FORMATS, RUNNING
from humlens.model.statements import Answer
from humlens.ontology.terms import PREFIXES


def _answer(store: ox.Store, query: str, formats: list[str]) -> Answer:
    results: Any = store.query(query, prefixes=PREFIXES)
    is_graph = isinstance(results, ox.QueryTriples)
    known = GRAPH_FORMATS if is_graph else RESULT_FORMATS
    fallback = {"json": "jsonld", "xml": "rdfxml"} if is_graph else {}
    name = next((name for asked in formats if (name := fallback.get(asked, asked)) in known), next(iter(known)))
    kinds = ox.RdfFormat if is_graph else ox.QueryResultsFormat
    return Answer(results.serialize(format=kinds.from_media_type(known[name])), known[name])


def _listen(requests: "queue.Queue[Any]") -> None:
    """Ends the process as soon as the parent is gone, even in the middle of a query."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _send(message: object) -> None:
    pickle.dump(message, sys.stdout.buffer)
    sys.stdout.flush()


def main() -> None:
    gc.disable()  # millions of tuples that hold no cycles
    requests: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    folder, user = requests.get()
    db, graph = Database(folder, derivations=list), None  # it only reads
    while True:
        query, formats = requests.get()
        try:
            queries.check(query)
            _send(LOADING)
            loading, graph = graph or LiveGraph(View(db, user)), None  # one that fails halfway is dropped
            loading.update(queries.mentioned(query))
            graph = loading
            _send(RUNNING)
            _send(_answer(graph.store, query, formats))
        except HumlensError as error:
            _send(error)
        except (OSError, RuntimeError, SyntaxError, ValueError) as error:
            _send(UsageError(f"The query failed: {str(error)[:400]}"))


if __name__ == "__main__":
    main()
