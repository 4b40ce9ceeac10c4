"""A bucket, or a prefix in one, on Amazon S3 or a server like it.

Keys come from the source's login, else from the AWS variables or credentials file. The client is never left to look
for them itself, since it would go on to ask the metadata address of a cloud machine.
"""

import errno
import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import botocore.session
from botocore import UNSIGNED
from botocore.config import Config
from botocore.credentials import CredentialResolver, EnvProvider, SharedCredentialProvider
from botocore.exceptions import BotoCoreError, ClientError
from botocore.parsers import ResponseParserError

from humlens.devices.addresses import Address
from humlens.devices.device import TIMEOUT_SECONDS, AwayError, Device, Listed, failure, http_failure

_PART_BYTES = 64 << 20
_REFUSED = ("InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken")


def _status(error: ClientError) -> int:
    return int(error.response["ResponseMetadata"]["HTTPStatusCode"])


def _follow_no_further(request_dict: dict[str, Any], **rest: object) -> None:
    """To find a bucket's region the client asks for the bucket, and if that is redirected too, asks again for ever."""
    request_dict["context"].setdefault("s3_redirect", {})["redirected"] = True


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if error.response["Error"].get("Code") in _REFUSED:
            raise AwayError("the server refuses the access key or its secret") from None
        if _status(error) in (301, 302, 307):
            raise AwayError("the bucket is in another region. Set AWS_DEFAULT_REGION, or give its endpoint") from None
        raise http_failure(_status(error)) from None
    except UnicodeError:
        raise OSError(errno.EILSEQ, "the name is not in UTF-8, which S3 needs") from None
    except (BotoCoreError, ResponseParserError, KeyError, ValueError) as error:
        raise AwayError(f"the connection failed ({type(error).__name__})") from None


def _listed(name: str, size: int, about: dict[str, Any]) -> Listed:
    """Some servers put an ETag in quotes in one answer and not in another."""
    tag = about.get("ETag", "").strip('"')
    return Listed(name, size, int(about["LastModified"].timestamp()) * 10**9, tag and f'"{tag}"')


class S3(Device):
    def __init__(self, address: Address) -> None:
        self._bucket, self._prefix, login = address.host, address.path, address.login
        with _translated():
            session = botocore.session.Session()
            stored = (session.get_config_variable("credentials_file"), session.get_config_variable("profile"))
            providers = [EnvProvider(), SharedCredentialProvider(*stored)]
            session.register_component("credential_provider", CredentialResolver(providers))
            session.set_config_variable("defaults_mode", "legacy")  # `auto` asks the metadata address for a region
            if login.name:
                session.set_credentials(login.name, login.password or "")
            config = Config(
                signature_version="s3v4" if session.get_credentials() else UNSIGNED,
                connect_timeout=TIMEOUT_SECONDS,
                read_timeout=TIMEOUT_SECONDS,
                retries={"mode": "standard", "total_max_attempts": 2},
                request_checksum_calculation="when_required",  # other servers refuse Amazon's newer checksums
            )
            region = session.get_config_variable("region") or "us-east-1"
            self._s3 = session.create_client("s3", region, endpoint_url=login.endpoint, config=config)
            self._s3.meta.events.register_first("needs-retry.s3.HeadBucket", _follow_no_further)
        self._takes_conditions = True

    def _object(self, path: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": posixpath.join(self._prefix, path)}

    def list(self, folder: str) -> list[Listed]:
        prefix, listed = posixpath.join(self._prefix, folder, ""), []
        with _translated():
            pages = self._s3.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=prefix, Delimiter="/"
            )
            for page in pages:
                if "IsTruncated" not in page:  # an answer that is cut within its headers reads as an empty one
                    raise AwayError("the answer is cut short")
                folders, files = page.get("CommonPrefixes", []), page.get("Contents", [])
                listed += [Listed(item["Prefix"][len(prefix) : -1], kind="folder") for item in folders]
                listed += [_listed(item["Key"][len(prefix) :], item["Size"], item) for item in files]
        return [item for item in listed if item.name]

    def stat(self, path: str) -> Listed:
        """With the time that a listing gives, which may differ from the object's own by a second."""
        where, name = self._object(path), posixpath.basename(path)
        with _translated():
            about = self._s3.head_object(**where)
            own = _listed(name, about["ContentLength"], about)
            listing = self._s3.list_objects_v2(Bucket=self._bucket, Prefix=where["Key"], Delimiter="/", MaxKeys=1)
            listed = [_listed(name, i["Size"], i) for i in listing.get("Contents", []) if i["Key"] == where["Key"]]
        return next((same for same in listed if (same.size, same.changed) == (own.size, own.changed)), own)

    def fetch(self, path: str, target: Path) -> None:
        with _translated(), target.open("wb") as file:
            file.writelines(self._s3.get_object(**self._object(path))["Body"].iter_chunks(1 << 20))

    def store(self, file: Path, path: str) -> None:
        if self.find(path):  # for servers that ignore the condition below
            raise failure(errno.EEXIST)
        where = self._object(path)
        with _translated(), file.open("rb") as content:
            if file.stat().st_size <= _PART_BYTES:
                self._create(self._s3.put_object, **where, Body=content)
                return
            where["UploadId"] = self._s3.create_multipart_upload(**where)["UploadId"]
            try:
                parts = [
                    {"PartNumber": number, "ETag": self._s3.upload_part(**where, PartNumber=number, Body=part)["ETag"]}
                    for number, part in enumerate(iter(lambda: content.read(_PART_BYTES), b""), 1)
                ]
                self._create(self._s3.complete_multipart_upload, **where, MultipartUpload={"Parts": parts})
            except BaseException:
                self._s3.abort_multipart_upload(**where)
                raise

    def _create(self, request: Callable[..., object], **arguments: Any) -> None:
        """On the condition that the name is free, where the server knows that condition. Backblaze B2 does not."""
        if self._takes_conditions:
            try:
                request(**arguments, IfNoneMatch="*")
                return
            except ClientError as error:
                if _status(error) != 501:
                    raise
            self._takes_conditions = False
            if "Body" in arguments:
                arguments["Body"].seek(0)
        request(**arguments)

    def remove(self, path: str) -> None:
        with _translated():
            self._s3.delete_object(**self._object(path))

    def close(self) -> None:
        self._s3.close()


DEVICE = S3
