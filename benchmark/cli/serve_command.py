from argparse import Namespace

from benchmark import api


def execute(arguments: Namespace) -> None:
    api.serve(
        arguments.detector,
        host=arguments.host,
        port=arguments.port,
        allow_hosts=arguments.allow_host,
        open=arguments.open,
        log_texts=arguments.log_texts,
        plugins=arguments.plugin,
        device=arguments.device,
    )
