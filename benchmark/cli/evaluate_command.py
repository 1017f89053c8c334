import json
from argparse import Namespace
from importlib.util import find_spec

from benchmark import api
from benchmark.core import paths
from benchmark.detector.building.assessment_views import as_text


def execute(arguments: Namespace) -> bool:
    plots_anyway = not arguments.json and find_spec("matplotlib")
    findings = api.evaluate(
        arguments.detector,
        arguments.data,
        against=arguments.against,
        require=arguments.require,
        plot=arguments.plot or (paths.TRADE_OFF if plots_anyway else None),
        plugins=arguments.plugin,
        **arguments.reading,
    )
    if arguments.json:
        print(json.dumps(findings, indent=2))
    else:
        print(*as_text(findings), sep="\n")
    return bool(findings["passed"])
