"""Describes a command line as data, so that one release's can be compared with another's."""


def surface_of(command, path="midgard"):
    """One line for each command, argument, option name and environment variable."""
    yield path
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for number, argument in enumerate(arguments, 1):
        yield f"{path} | argument {number}{_traits(argument)}"
    for option in command.params:
        if option not in arguments:
            for name in [*option.opts, *option.secondary_opts]:
                yield f"{path} | {name}{_traits(option)}"
            if option.envvar:
                yield f"{path} | {option.opts[0]} from ${option.envvar}"
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from surface_of(subcommand, f"{path} {name}")


def _traits(parameter):
    traits = {
        "required": parameter.required,
        "flag": getattr(parameter, "is_flag", False),
        "repeatable": parameter.multiple or parameter.nargs == -1,
    }
    return "".join(f", {name}" for name, holds in traits.items() if holds)
