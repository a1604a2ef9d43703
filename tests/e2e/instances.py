"""Small problems that several test files attack."""

METHODS = {
    "wagner": ("--set", "problem.r=88", "--set", "plan.list_bits=16"),
    "two-phase": ("--set", "problem.r=88", "--set", "plan.list_bits=16"),
    "pollard": ("--set", "problem.r=70", "--set", "plan.list_bits=14"),
    "linearized": ("--set", "problem.r=140", "--set", "plan.list_bits=16"),
}
ON_DISK = ("--set", "plan.place=disk")


def small(wagner, method):
    config = wagner.root / "config" / "small.toml"
    return (config, "--set", f"plan.method={method}", *METHODS[method])


def sets(**keys):
    """--set for each key, with `plan_x` for plan.x and `problem_x` for problem.x."""
    return [
        word
        for key, value in keys.items()
        for word in ("--set", f"{key.replace('_', '.', 1)}={value}")
    ]


def configure(wagner, name="problem.toml", plan=None, **problem):
    def table(keys):
        return "".join(f"{key} = {toml(value)}\n" for key, value in keys.items())

    def toml(value):
        return str(value).lower() if isinstance(value, bool) else repr(value)

    return wagner.write(name, f"[problem]\n{table(problem)}[plan]\n{table(plan or {})}")


def positions(report):
    return sorted(tuple(solution["positions"]) for solution in report["solutions"])
