"""A source's URL, split into the part that may be shown and the login that may not."""

import re
from dataclasses import dataclass, field, replace
from urllib.parse import unquote, urlsplit

from humlens.errors import UsageError
from humlens.text import readable

PROTOCOLS = {"sftp": "sftp", "s3": "s3"} | dict.fromkeys(
    ("http", "https", "dav", "davs", "webdav", "webdavs"), "webdav"
)

_SCHEME = re.compile(r"([a-z][a-z0-9+]+)://", re.IGNORECASE)
_PLACE = r"(?P<host>[\w-]{1,63}(\.[\w-]{1,63})*|\[[0-9a-fA-F:]+\])(:(?P<port>[0-9]{1,5}))?(?P<path>/.*)?"
# The second reading serves secrets that hold a slash, as those of S3 often do.
_READINGS = [re.compile(rf"((?P<login>{login})@)?{_PLACE}") for login in ("[^/]*", ".*")]


@dataclass(frozen=True)
class Login:
    """For S3, `name` and `password` are the access key and its secret, and `endpoint` a server other than Amazon's.

    For SFTP, `identity` is the path of a private key, and `host_key` the fingerprint that the server must have.
    """

    name: str | None = field(default=None, repr=False)
    password: str | None = field(default=None, repr=False)
    identity: str | None = None
    host_key: str | None = None
    endpoint: str | None = None

    def stated(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Address:
    """`root` is an absolute folder, or a URL without login or escapes."""

    root: str
    login: Login = Login()

    @property
    def protocol(self) -> str:
        return PROTOCOLS[self.root.partition(":")[0]] if is_url(self.root) else "local"

    @property
    def host(self) -> str:
        return self.root.split("/")[2]

    @property
    def path(self) -> str:
        """The URL's path, without a slash at either end."""
        return "/".join(self.root.split("/")[3:])


def is_url(text: str) -> bool:
    return bool(_SCHEME.match(text))


def parse(url: str, login: Login | None = None) -> Address:
    """No error repeats the URL, which may hold a password."""
    scheme, _, rest = readable(url).strip().partition("://")
    if (scheme := scheme.lower()) not in PROTOCOLS:
        raise UsageError("A source's URL starts with sftp://, s3://, or for WebDAV https:// or http://.")
    found = next(filter(None, (reading.fullmatch(rest[:4096]) for reading in _READINGS)), None)
    levels = [level for level in unquote(found["path"] or "").split("/") if level] if found else []
    if not found or int(found["port"] or 0) > 65535 or {".", ".."} & set(levels) or "?" in (found["path"] or ""):
        raise UsageError("The URL cannot be read. Write it as sftp://name@host:22/folder, without '..' or '?'.")
    name, colon, password = (found["login"] or "").partition(":")
    stated = Login(unquote(name) or None, unquote(password) if colon else None).stated()
    login = replace(Login(**stated), **{key: readable(value) for key, value in (login or Login()).stated().items()})
    if login.endpoint is not None and not re.fullmatch(rf"https?://{_PLACE}", login.endpoint):
        raise UsageError("An endpoint is a URL without a login, such as https://s3.example.org.")
    port = f":{int(found['port'])}" if found["port"] else ""
    root = readable("/".join([f"{scheme}://{found['host'].lower()}{port}", *levels]))
    try:
        urlsplit(root)
    except ValueError:
        raise UsageError("The URL's host cannot be read.") from None
    return Address(root, login)
