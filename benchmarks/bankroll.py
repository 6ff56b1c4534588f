"""A bankroll, an audit and an export beside the analysis of the same game, each as a whole process."""

from tempfile import TemporaryDirectory

from measure import Row, cpu_of_process


def run() -> list[Row]:
    analysis, _ = cpu_of_process("-m", "parsheet", "analyze", "lobstermania")

    def row(job: str, command: str, *options: str, most: int | None = None) -> Row:
        seconds, megabytes = cpu_of_process("-m", "parsheet", command, "lobstermania", *options)
        measured = f"{seconds:.1f} s: {seconds / analysis:.1f} times its analysis; {megabytes:.0f} MB"
        if most is None:
            return Row(job, measured)
        return Row(job, measured, f"at most {most} times, under 2 GB", seconds <= most * analysis and megabytes < 2048)

    long = ("--start", "15000", "--rounds", "10000")
    with TemporaryDirectory() as folder:
        return [
            row("bankroll lobstermania, 1,000 stakes over 10,000 rounds", "bankroll", *long, most=10),
            row("The same, with a goal of 2,000 stakes", "bankroll", *long, "--goal", "30000", most=10),
            row("bankroll lobstermania, 1,000 stakes until ruin", "bankroll", "--start", "15000"),
            row("audit lobstermania, meters of 10M rounds", "audit", "--rounds", "10M", "--paid", "127500000"),
            row("export lobstermania", "export", "--to", "stake", "-o", folder),
        ]
