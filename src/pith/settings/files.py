"""Settings files, read as people save them and changed without harm to the rest of their content."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pith import disk
from pith.errors import BadSettings
from pith.text import MB, size_label

MAX_FILE = 4 * MB


def read_text(path: Path) -> str:
    """A file's text, or "" if there is none."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE + 1)
        if len(content) > MAX_FILE:
            raise BadSettings(f"{path} is over the limit of {size_label(MAX_FILE)} for a settings file.")
        return content.decode(json.detect_encoding(content))
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise BadSettings(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise BadSettings(f"{path} is not Unicode text. Save it as UTF-8.") from None


def read(path: Path) -> dict[str, Any]:
    """A file's JSON object, which is empty if there is no file."""
    try:
        content = json.loads(read_text(path).strip() or "{}")
    except json.JSONDecodeError as error:
        raise BadSettings(f"{path} is not valid JSON (line {error.lineno}: {error.msg}). Mend or delete it.") from None
    except (RecursionError, ValueError):
        raise BadSettings(f"{path} nests too deeply or holds too long a number. Mend or delete it.") from None
    if not isinstance(content, dict):
        raise BadSettings(f"{path} does not hold a JSON object. Mend or delete it.")
    return content


def lookup(path: Path, *names: str) -> Any:
    """The value under nested `names`, or `None`."""
    value: Any = read(path)
    for name in names:
        value = value.get(_as_written(value, name, path)) if isinstance(value, dict) else None
    return value


def save(path: Path, names: Sequence[str], value: Any) -> bool:
    """Set the value under nested `names`, or remove it with `None`. Returns whether the file changed."""
    if value is None and lookup(path, *names) is None:
        return False
    target = path.resolve()
    try:
        with disk.locked(target.with_name(f".{target.name}.pith-lock"), timeout=10):
            section = content = read(path)
            for name in names[:-1]:
                section = section.setdefault(_as_written(section, name, path), {})
                if not isinstance(section, dict):
                    raise BadSettings(f'"{name}" in {path} is not a JSON object. Mend or delete it.')
            name = _as_written(section, names[-1], path)
            section[name] = value
            if value is None:
                del section[name]
            text = json.dumps(content, indent=2, ensure_ascii=False) + "\n"
            disk.write(target, text.encode(errors="backslashreplace"), durable=True)
    except OSError as error:
        raise BadSettings(f"{path} could not be saved, and is unchanged: {error.strerror or 'it is busy'}.") from None
    return True


def fold(name: str) -> str:
    """What is left of a name without its case, spaces and separators."""
    return "".join(filter(str.isalnum, name.lower()))


def _as_written(section: dict[str, Any], name: str, path: Path) -> str:
    spellings = [written for written in section if fold(written) == fold(name)]
    if len(spellings) > 1 and name not in spellings:
        raise BadSettings(f'{path} spells "{name}" in more than one way. Keep one.')
    return spellings[0] if len(spellings) == 1 else name
