"""Writing a file so that a crash or a full disk leaves the earlier one whole."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from effectlab.errors import InputError
from effectlab.phrases import quoted

_ADVICE = {
    errno.ENOSPC: "the disk is full. Free some space, or choose another disk",
    errno.EACCES: (
        "it or its folder is read-only, or another program has it open. Choose another place"
    ),
    errno.EROFS: "its folder is read-only. Choose another place",
    errno.ENOENT: "its folder does not exist",
}


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """The file takes the place of `path` in one step, once all of it is on the disk."""
    target = path.resolve()
    draft = target.with_name(f".effectlab-{uuid.uuid4().hex[:12]}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "read-only")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        cause = _ADVICE.get(error.errno or 0, error.strerror or error)
        kept = " The earlier file is unchanged." if target.is_file() else ""
        raise InputError(
            "file", f"{quoted(path.name)} could not be written: {cause}.{kept}"
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write(path: Path, content: bytes | str) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
