import click

from humlens.cli.common import json_option, open_library
from humlens.cli.passwords import read_password, stdin_option
from humlens.cli.progress import progress_bar
from humlens.cli.scan_output import cluster_option, exclude_option, finish, jobs_option, quick_option


@click.command("add")
@click.argument("folders", nargs=-1, required=True, metavar="FOLDER|URL...")
@quick_option
@click.option("--name", help="What to call the source in 'source:'. Default: the folder's name.")
@exclude_option
@jobs_option
@cluster_option
@click.option("--ask-password", is_flag=True, help="Ask for the server's password, or the secret of an S3 key.")
@stdin_option
@click.option("--identity", type=click.Path(exists=True, dir_okay=False, resolve_path=True), help="An SSH private key.")
@click.option("--host-key", metavar="SHA256:...", help="The SSH server's fingerprint, if it is not in known_hosts.")
@click.option("--endpoint", metavar="URL", help="An S3 server other than Amazon's. Default: AWS_ENDPOINT_URL.")
@json_option
def command(
    folders: tuple[str, ...],
    quick: bool,
    name: str | None,
    exclude: tuple[str, ...],
    jobs: int | None,
    cluster: str | None,
    ask_password: bool,
    password_stdin: bool,
    as_json: bool,
    **options: str | None,
) -> int:
    """Register folders or servers as sources, and index them.

    \b
      humlens add ~/Pictures
      humlens add sftp://ann@nas.local/volume1/photos
      humlens add https://ann@cloud.example.org/remote.php/dav/files/ann --ask-password
      humlens add s3://KEY@bucket/music --endpoint https://s3.example.org --ask-password
    """
    from humlens.devices.addresses import Login

    password = read_password(password_stdin, twice=False) if ask_password or password_stdin else None
    login, patterns = Login(password=password, **options), list(filter(None, exclude)) if exclude else None
    with progress_bar() as watcher:
        report = open_library(create=True).add(
            *folders, quick=quick, name=name, exclude=patterns, login=login, jobs=jobs, cluster=cluster, watcher=watcher
        )
    return finish(report, as_json)
