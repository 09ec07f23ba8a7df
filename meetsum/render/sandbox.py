"""Run a template that someone else wrote. Jinja's sandbox limits what it can reach; this also limits its work."""

import datetime
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, MappingView, Sized
from functools import wraps
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, Undefined, nodes, pass_context
from jinja2.runtime import Context, LoopContext, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment, SecurityError
from jinja2.visitor import NodeTransformer
from markupsafe import Markup

from meetsum.characters import one_line
from meetsum.errors import InputError

MAX_CHARACTERS = 2_000_000
MAX_STEPS = 500_000
MAX_SECONDS = 10  # for few steps that are each slow
MAX_DIGITS = 100
CHARACTERS_PER_STEP = 100

# Left out are those that make much from little, such as center, indent, format, batch and slice.
_FILTERS = (
    "abs capitalize count d default dictsort first float groupby int items last length list lower map max min "
    "reject rejectattr reverse safe select selectattr sort string title trim truncate unique upper wordcount"
).split()
_METHODS = {
    str: {"capitalize", "endswith", "lower", "split", "startswith", "strip", "title", "upper"},
    dict: {"get", "items", "keys", "values"},
    LoopContext: {"changed", "cycle"},
}


def run(text: str, file_name: str, variables: Mapping[str, Any], escape: Callable[[str], str]) -> str:
    """Fill a template. Each value that it prints passes through `escape`, unless it is marked `| safe`."""
    sandbox = _Sandbox(escape)
    try:
        code = sandbox.compile(_Metering().visit(sandbox.parse(text)).set_environment(sandbox), filename=file_name)
        return sandbox.template_class.from_code(sandbox, code, sandbox.globals).render(variables)
    except Exception as error:  # a template is a program, and may fail as any does
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file_name]
        line = error.lineno if isinstance(error, TemplateSyntaxError) else next(reversed(lines), None)
        cause = "It calls itself or nests too deeply" if isinstance(error, RecursionError) else str(error)
        cause = one_line(getattr(error, "message", None) or cause).replace("'dict object' has no attribute", "No field")
        place = f"{file_name}, line {line}" if line else file_name
        raise InputError(f"{place}: {cause[:200].rstrip('.')}. Correct the template; see docs/templates.md.") from error


class _Metering(NodeTransformer):
    """Send every loop, and every value that is put together, through the sandbox's meter."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        if isinstance(node, nodes.Include | nodes.Import | nodes.FromImport | nodes.Extends | nodes.Block):
            raise TemplateSyntaxError("A template stands alone: no include, import, extends or block", node.lineno)
        if isinstance(node, nodes.EvalContextModifier):
            raise TemplateSyntaxError("Escaping follows the file's suffix; use | safe, not autoescape", node.lineno)
        node = super().generic_visit(node)
        if isinstance(node, nodes.For):
            node.iter = _through("_each", node.iter)
        elif isinstance(node, nodes.Concat):
            return _through("join", nodes.List(node.nodes, lineno=node.lineno))
        elif isinstance(node, nodes.Operand):
            node.expr = _through("_counted", node.expr)
        elif isinstance(node, nodes.List | nodes.Dict | nodes.Tuple) and getattr(node, "ctx", "load") == "load":
            return _through("_counted", node)
        return node


def _through(name: str, node: nodes.Node) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("+", "-", "*", "**", "%"))

    def __init__(self, escape: Callable[[str], str]) -> None:
        super().__init__(
            autoescape=True,  # which marks what macros return, so that it is not escaped twice
            finalize=pass_context(lambda context, value: self._printed(value)),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            optimized=False,
        )
        self._escape, self._steps, self._deadline = escape, 0.0, time.monotonic() + MAX_SECONDS
        self.globals = {name: self.globals[name] for name in ("range", "namespace")}
        filters = {name: self.filters[name] for name in _FILTERS}
        filters |= {"join": self._join, "replace": self._replace, "round": _round, "date": _date}
        filters |= dict.fromkeys(("e", "escape"), self._printed)
        self.filters = {name: self._metered(function) for name, function in filters.items()}
        self.filters |= {"_each": self._each, "_counted": self._counted}

    def concat(self, parts: Iterable[str]) -> str:
        kept, length = [], 0
        for part in parts:
            kept.append(part)
            _check_length(length := length + len(part))
        return self._counted("".join(kept))

    def is_safe_callable(self, obj: Any) -> bool:
        methods = _METHODS.get(type(getattr(obj, "__self__", None)), ())
        is_global = any(obj is function for function in self.globals.values())
        return is_global or isinstance(obj, Macro | Undefined) or (bool(methods) and obj.__name__ in methods)

    def call(self, context: Context, obj: Any, /, *args: Any, **kwargs: Any) -> Any:
        if not self.is_safe_callable(obj):
            raise SecurityError(f"A template cannot call {getattr(obj, '__name__', 'this')}()")
        self._counted([getattr(obj, "__self__", None), args, kwargs])
        return self._counted(super().call(context, obj, *args, **kwargs))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "+" and isinstance(left, str) and isinstance(right, str):
            return self._join([left, right])
        if operator == "%" and isinstance(left, str):
            raise SecurityError("Join texts with ~, not %")
        if operator == "**" and abs(right) > MAX_DIGITS:
            raise SecurityError(f"A power may be at most {MAX_DIGITS}")
        for repeated, times in ((left, right), (right, left)):
            if operator == "*" and isinstance(repeated, Sized) and isinstance(times, int):
                _check_length(len(repeated) * times)
        return self._counted(super().call_binop(context, operator, left, right))

    def _counted(self, value: Any) -> Any:
        """Charge for a value by its size when written out, which a list that holds another twice can double."""
        if time.monotonic() > self._deadline:
            raise SecurityError(f"It takes more than {MAX_SECONDS} seconds")
        pending, length = [value], 0
        while pending:
            part = pending.pop()
            self._steps += 1
            if isinstance(part, str):
                self._steps += len(part) / CHARACTERS_PER_STEP
                _check_length(length := length + len(part))
            elif isinstance(part, int) and abs(part) >= 10**MAX_DIGITS:
                raise SecurityError(f"A number may have at most {MAX_DIGITS} digits")
            elif isinstance(part, dict | list | tuple | range | MappingView):
                pending += part.values() if isinstance(part, dict) else part  # type: ignore[arg-type]
            elif type(part) is self.globals["namespace"]:
                pending.append(part._Namespace__attrs)
            if self._steps > MAX_STEPS:
                raise SecurityError(f"It takes more than {MAX_STEPS:,} steps")
        return value

    def _each(self, values: Iterable[Any]) -> Iterator[Any]:
        for value in values:
            self._counted(None)
            yield value

    def _metered(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def metered(*args: Any, **kwargs: Any) -> Any:
            self._counted([args, kwargs])
            result = function(*args, **kwargs)
            return self._counted(list(result) if isinstance(result, Iterator) else result)

        return metered

    def _printed(self, value: Any) -> Markup:
        self._counted(value)
        return value if isinstance(value, Markup) else Markup(self._escape(str(value)))

    def _join(self, values: Iterable[Any], d: str = "", attribute: str | None = None) -> str:
        parts = [self.getitem(value, attribute) if attribute else value for value in self._each(values)]
        _check_length(len(d) * len(parts))
        if any(isinstance(part, Markup) for part in (*parts, d)):
            between = d if isinstance(d, Markup) or not d.strip(", \n") else self._printed(d)
            return Markup(self._counted(str(between).join(map(self._printed, parts))))
        return self._counted(d.join(map(str, parts)))

    def _replace(self, text: Any, old: str, new: str) -> str:
        _check_length((str(text).count(old) + 1) * len(new))
        if isinstance(text, Markup) or isinstance(new, Markup):
            return self._join([type(text)(part) for part in str.split(text, old)], new)
        return str(text).replace(old, new)


def _check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise SecurityError(f"It makes more than {MAX_CHARACTERS:,} characters")


def _round(number: float, digits: int = 0) -> float:
    return round(float(number), digits)


def _date(iso_date: str, pattern: str) -> str:
    return iso_date and datetime.date.fromisoformat(iso_date).strftime(pattern[:100])
