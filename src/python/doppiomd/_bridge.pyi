from collections.abc import Iterable
from typing import Any

from doppiomd._tables import ClassTable

class Handle: ...

class Method:
    def call(
        self,
        handle: Handle,
        arguments: tuple[object, ...] = (),
        keywords: dict[str, Any] | None = None,
        /,
    ) -> Any: ...
    def construct(
        self, handle: Handle, arguments: tuple[object, ...], keywords: dict[str, Any], /
    ) -> None: ...

python_classes: dict[str, type[Handle]]

def class_table(name: str) -> ClassTable: ...
def class_names(family: str) -> list[str]: ...
def spelling_hint(given: str, known: Iterable[str]) -> str: ...
