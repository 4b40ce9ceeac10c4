"""Fields about what is written in a picture."""

from humlens.analysers.writing import ANALYSER
from humlens.catalogue.rights import Right
from humlens.search.fields import Field
from humlens.search.scope import Scope, Sql, joined
from humlens.search.written import of_sort, written_match
from humlens.text import fold, words

SORTS = ("screenshot", "document")

_NAMES_OF_SCREENSHOTS = (
    *("screenshot", "screen shot", "bildschirmfoto", "capture d'écran", "captura de pantalla", "captura de tela"),
    *("schermata", "schermafbeelding", "skärmbild", "снимок экрана", "スクリーンショット", "截屏", "截图", "스크린샷"),
)


def _note_unread(scope: Scope) -> None:
    if count := scope.unanalysed(ANALYSER):
        scope.note(
            f"{count:,} {'photo has' if count == 1 else 'photos have'} not been read for text yet, so hits may be "
            "missing. A full scan ('humlens scan') reads them."
        )


def _text(scope: Scope, value: str) -> Sql:
    _note_unread(scope)
    in_a_text = Sql("d.n IN (SELECT rowid FROM texts WHERE texts MATCH ?)", (f'"{" ".join(words(value))}"',))
    return joined("OR", (written_match(scope, value), in_a_text))


def is_of_sort(scope: Scope, sort: str) -> Sql:
    """What phones and computers name a screenshot is one, whatever it shows, and so is no document."""
    _note_unread(scope)
    names = joined("OR", (Sql("instr(d.folded_name, ?)", (fold(name),)) for name in _NAMES_OF_SCREENSHOTS))
    looks = joined("AND", (of_sort(sort), Sql(scope.may(Right.CONTENT))))
    if sort == "document":
        return joined("AND", (looks, Sql(f"NOT {names.text}", names.values)))
    return joined("OR", (looks, joined("AND", (Sql("d.kind = 'photo'"), names))))


FIELDS = [
    Field("text", "text:invoice", "A word or phrase that is written in a picture or a text", _text, Right.CONTENT)
]
