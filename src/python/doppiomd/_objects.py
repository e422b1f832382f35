"""Python classes made from the tables of the object layer."""

import inspect
from collections.abc import Callable, Collection, Iterator
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from doppiomd import _bridge, _reprs
from doppiomd._arguments import item_at
from doppiomd._refusals import reject_attribute, reject_write
from doppiomd._tables import ClassTable, MethodTable, ParameterTable, passes_all_on
from doppiomd.utils import _lock


def _function(table: MethodTable, call: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: _bridge.Handle, /, *arguments: object, **keywords: object) -> Any:
        return call(self, arguments, keywords)

    method.__name__ = method.__qualname__ = table.name
    method.__doc__ = table.docstring()
    vars(method)["__signature__"] = table.signature()
    return method


def _property(table: ParameterTable) -> property:
    def read(self: _bridge.Handle) -> Any:
        value = table.getter.entry.call(self)
        return _lock(value) if isinstance(value, np.ndarray) else value

    def write(self: _bridge.Handle, value: object) -> None:
        if table.setter is None:
            reject_write(table.field.name)
        table.setter.entry.call(self, (value,))

    access = "" if table.setter else ", read-only"
    return property(read, write, doc=f"{table.field.help} ({table.field.summary}{access})")


class _ConstructorSignature:
    """What `help` and completion show for a class whose `__init__` wraps that of its table."""

    def __get__(self, instance: object, owner: Any) -> inspect.Signature | None:
        is_wrapped = hasattr(owner, "_construct") and passes_all_on(owner.__init__)
        if instance is not None or not is_wrapped:
            return None
        signature = owner._constructor().signature_through(owner.__init__)
        return inspect.Signature(list(signature.parameters.values())[1:])


class ScriptObject(_bridge.Handle):
    """An object that lives in the engine, on every rank.

    A subclass that names a `table` gets a constructor, an attribute for each parameter, and the
    methods. Those listed as `private`, and those that the subclass defines itself, get a leading
    underscore; the constructor is then `_construct`.
    """

    __slots__ = ("__weakref__",)
    __signature__ = _ConstructorSignature()
    _table: ClassVar[ClassTable]

    def __init_subclass__(cls, table: str | None = None, private: Collection[str] = ()) -> None:
        if table is None:
            return
        cls._table = _bridge.class_table(table)
        _bridge.python_classes[table] = cls
        constructor = cls._table.constructor
        cls.__doc__ = cls.__doc__ or constructor.docstring()

        def install(name: str, member: object) -> None:
            setattr(cls, f"_{name}" if name in private or name in vars(cls) else name, member)

        construct = _function(constructor, constructor.entry.construct)
        setattr(
            cls, "_construct" if "__init__" in (*vars(cls), *private) else "__init__", construct
        )
        for parameter in cls._table.parameters:
            install(parameter.field.name, _property(parameter))
        for method in cls._table.methods:
            if passes_all_on(vars(cls).get(method.name)):
                method.describe(vars(cls)[method.name])
            install(method.name, _function(method, method.entry.call))

    def __init__(self, *arguments: object, **keywords: object) -> None:
        raise TypeError(f"{type(self).__name__} is abstract")

    @classmethod
    def _constructor(cls) -> MethodTable:
        """With the arguments in the order in which `__init__` takes them."""
        return cls._table.constructor

    def get_params(self) -> dict[str, Any]:
        """All parameters, by name."""
        names = (parameter.field.name for parameter in self._table.parameters)
        return {name: getattr(self, name) for name in names if not name.startswith("_")}

    def _shown_params(self) -> dict[str, Any]:
        """For `repr`: without those that only follow from the constructor's."""
        given = {field.name for field in self._table.constructor.arguments}
        own = {parameter.field.name for parameter in self._table.parameters}
        derived = own - given if given <= own else ()
        return {name: value for name, value in self.get_params().items() if name not in derived}

    def __repr__(self) -> str:
        try:
            return self._repr_text() if hasattr(type(self), "_table") else super().__repr__()
        except RuntimeError as error:  # as when a debugger shows one whose constructor has failed
            return f"<{type(self).__name__}: {error}>"

    def _repr_text(self) -> str:
        if hasattr(type(self), "__iter__"):
            return _reprs.as_list(self, self.__iter__())
        return _reprs.as_call(self, self._shown_params())

    def __getattr__(self, name: str) -> Any:
        reject_attribute(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        member = getattr(type(self), name, None)
        if isinstance(member, property) and member.fset is None:
            reject_write(name)
        # A script's own subclass has a __dict__, and may keep there what it likes.
        if isinstance(member, property) or name.startswith("_") or hasattr(self, "__dict__"):
            object.__setattr__(self, name, value)
        elif member is None:
            reject_attribute(self, name)
        else:
            reject_write(name)

    def _attach(self) -> None:
        """In place of `__init__`, for an object that the engine has made or restored."""

    def _rejoin(self, system: Any) -> None:
        """Tells it of the System that has come out of the same file."""

    def _leave_notes(self) -> None:
        """Hands the engine what only Python knows, before the object is saved."""

    def __reduce__(self) -> tuple[Any, ...]:
        self._leave_notes()
        arguments, settings = checkpoints._describe(self)
        state = settings, self._pickled_attributes()
        return restore, (type(self), checkpoints.format_version, arguments), state

    def _pickled_attributes(self) -> dict[str, Any]:
        return getattr(self, "__dict__", {})

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
        settings, attributes = state
        checkpoints._apply(self, settings)
        self._attach()
        for name, value in attributes.items():
            object.__setattr__(self, name, value)


def restore(kind: type[ScriptObject], version: int, arguments: dict[str, Any]) -> ScriptObject:
    """Pickles name this function, so it must stay where and as it is."""
    checkpoints._check_version(version)
    made = kind.__new__(kind)
    kind._table.constructor.entry.construct(made, (), arguments)
    return made


class Checkpoints(ScriptObject, table="Checkpoints"):
    __slots__ = ()


checkpoints = Checkpoints()


class SystemMember(ScriptObject):
    """An attribute of a System, which is pickled as that."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        system = self._system
        name = next(name for name in system._members if type(getattr(system, name)) is type(self))
        return getattr, (system, name)


Member = TypeVar("Member")


class MemberList(Generic[Member], SystemMember):
    """One that reads like the list which its method `members` returns."""

    __slots__ = ()

    def __len__(self) -> int:
        return len(self._members())

    def __iter__(self) -> Iterator[Member]:
        yield from self._members()

    def __getitem__(self, index: int) -> Member:
        member: Member = item_at(self._members(), index)
        return member


class WritableObject(ScriptObject):
    """One whose parameters are independent of each other, and may all be written."""

    __slots__ = ()

    def set_params(self, **parameters: object) -> None:
        """Sets any of the constructor's parameters: all that it is given, or none if one is bad."""
        checked = type(self)(**self.get_params() | parameters)
        for name in parameters:
            setattr(self, name, getattr(checked, name))


Base = TypeVar("Base", bound=ScriptObject)


def make_family(
    family: str, base: type[Base], private: Collection[str] = ()
) -> dict[str, type[Base]]:
    """A subclass of `base`, in its module, for each class of `family` that has none yet."""
    namespace = {"__slots__": (), "__module__": base.__module__}
    return {
        name: _bridge.python_classes.get(name)
        or type(name, (base,), namespace, table=name, private=private)
        for name in _bridge.class_names(family)
    }
