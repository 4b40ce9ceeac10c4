"""The base of results that are dictionaries as well as typed values."""

import inspect
from typing import Any, ClassVar, dataclass_transform


@dataclass_transform(kw_only_default=True)
class Record(dict[str, Any]):
    """A dictionary that is ready for JSON, whose declared keys are also attributes.

    A key that is declared with a default may be absent. Its attribute then gives that default.
    """

    defaults: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        names = inspect.get_annotations(cls)
        cls.defaults = {name: vars(cls)[name] for name in names if name in vars(cls)}
        for name in names:
            setattr(cls, name, _attribute(name, cls.defaults.get(name)))


def _attribute(name: str, default: object) -> property:
    def set_value(record: Record, value: object) -> None:
        record[name] = value

    return property(lambda record: record.get(name, default), set_value)
