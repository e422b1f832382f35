"""The `doppio` command: Python, with `espressomd` as another name for `doppiomd`."""

import argparse
import builtins
import code
import os
import runpy
import sys
from pathlib import Path
from types import ModuleType, TracebackType
from typing import Any

import doppiomd
from doppiomd import _info, _replicas, acceleration


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"needs a whole number above 0, not {text!r}")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="doppio",
        usage="%(prog)s [options] [SCRIPT | -m MODULE | -c COMMAND] [ARGUMENT ...]\n"
        "       %(prog)s info",
        description="Run a simulation script. It may import doppiomd or espressomd.",
        epilog="'doppio info' describes this build, and the GPUs of all ranks.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"doppio {doppiomd.__version__}")
    modes = ", ".join(map(acceleration.name, acceleration.Mode))
    parser.add_argument("--acceleration", metavar="MODE", help=f"the default mode: {modes}")
    rest = argparse.REMAINDER
    parser.add_argument("-m", dest="module", nargs=rest, help="run a module, as python -m does")
    parser.add_argument("-c", dest="command", nargs=rest, help="run a string, as python -c does")
    parser.add_argument("script", nargs=rest, help="a file, and its arguments")
    add = parser.add_argument_group("independent copies of a script").add_argument
    add("--replicas", type=_positive, metavar="N", help="how many; see doppiomd.replicas.index()")
    add("--jobs", type=_positive, metavar="N", help="how many at a time; one per core or GPU")
    add("--logs", type=Path, metavar="FOLDER", help="where their output goes; SCRIPT-logs")
    return parser


def _new_main(**attributes: str) -> dict[str, Any]:
    """A __main__ that stays, since pickle and multiprocessing look for the script's names there."""
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module).update(attributes, __builtins__=builtins)
    return vars(module)


def _run_source(source: str | bytes, filename: str, **attributes: str) -> None:
    exec(compile(source, filename, "exec"), _new_main(**attributes))


def _interact() -> None:
    names = _new_main()
    sys.excepthook = sys.__excepthook__  # only with this one the console hides its own frame
    # As Python's own prompt does: this sets up the history, and completion in __main__.
    if hook := getattr(sys, "__interactivehook__", None):
        hook()
    code.interact(banner=f"Doppio {doppiomd.__version__}", local=names, exitmsg="")


def _read_script(parser: argparse.ArgumentParser, name: str) -> bytes:
    try:
        return Path(name).read_bytes()
    except OSError as error:
        parser.error(f"cannot read {name}: {error.strerror}")


def _run_replicas(parser: argparse.ArgumentParser, options: argparse.Namespace) -> int:
    if options.module:
        name, arguments = options.module[0], ["-m", *options.module, *options.script]
    elif options.command:
        name, arguments = "doppio", ["-c", *options.command, *options.script]
    elif options.script and options.script != ["info"]:
        _read_script(parser, options.script[0])  # one message in place of one in each log
        name, arguments = Path(options.script[0]).stem, options.script
    else:
        parser.error("--replicas needs a script, -m or -c")
    logs = options.logs or Path(f"{name}-logs")
    try:
        sweep = _replicas.prepare(arguments, options.replicas, options.jobs, logs)
    except ValueError as error:
        parser.error(str(error))
    return sweep.run()


def _run(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    if options.module:
        sys.argv = options.module + options.script
        sys.path[0] = str(Path.cwd())
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    elif options.command:
        sys.argv = ["-c", *options.command[1:], *options.script]
        _run_source(options.command[0], "<string>")
    elif options.module is not None or options.command is not None:
        parser.error("-m and -c need an argument")
    elif options.script == ["info"]:
        print(_info.report())
    elif options.script:
        sys.argv = options.script
        script = Path(sys.argv[0]).absolute()
        source = _read_script(parser, sys.argv[0])
        sys.path[0] = str(script.resolve().parent)
        _run_source(source, str(script), __file__=str(script))
    elif sys.stdin.isatty():
        _interact()
    else:
        _run_source(sys.stdin.read(), "<stdin>")


def _print_from_script(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Prints a traceback without the frames that started the script."""
    start = trace
    while trace is not None:
        if trace.tb_frame.f_globals is globals():
            start = trace.tb_next
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(start), start)


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if options.acceleration is not None:
        try:
            os.environ["DOPPIO_ACCELERATION"] = acceleration.name(options.acceleration)
        except ValueError as error:
            parser.error(str(error))
    if options.replicas:
        sys.exit(_run_replicas(parser, options))
    if options.jobs or options.logs:
        parser.error("--jobs and --logs go with --replicas")
    _replicas.end_with_parent()
    if not sys.flags.safe_path:  # then Python has made a first entry, for this command
        del sys.path[0]
    doppiomd.install_espressomd_alias()
    sys.path.insert(0, "")
    sys.excepthook = _print_from_script
    _run(parser, options)
