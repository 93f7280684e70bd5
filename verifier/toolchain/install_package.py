"""Installs one package into a folder, with the installer that this Python environment has.

Plumbline passes this text to `python -c`, with pip's arguments. Those end in
`--target FOLDER REQUIREMENT`.
"""

# Python has both before it runs this, so neither can come from the working directory.
import os
import sys

# That may be a stranger's checkout, with a pip.py in it.
sys.path[:] = [one for one in sys.path if os.path.realpath(one) != os.path.realpath(".")]


def is_made_by_uv() -> bool:
    settings = os.path.join(sys.prefix, "pyvenv.cfg")
    if not os.path.exists(settings):
        return False
    with open(settings, "rb") as lines:
        return any(line.startswith(b"uv =") for line in lines)


def main() -> None:
    import importlib.util
    import runpy
    import shutil

    has_pip = importlib.util.find_spec("pip") is not None
    uv = shutil.which(os.environ.get("UV", "uv"))
    if uv and (is_made_by_uv() or not has_pip):
        # Away from the working directory, whose uv.toml could name a stranger's index.
        place = ["--directory", "/", "--python", sys.executable]
        options = ["--no-deps", "--only-binary=:all:", "--link-mode=copy", *sys.argv[-3:]]
        os.execv(uv, [uv, "pip", "install", *place, *options])
    if has_pip:
        runpy.run_module("pip", run_name="__main__", alter_sys=True)
    elif sys.prefix != sys.base_prefix:
        base = os.path.join(sys.base_prefix, "bin", f"python3.{sys.version_info.minor}")
        os.execv(base, [base, *sys.orig_argv[1:]])
    else:
        sys.exit(f"{sys.executable} has no pip, and uv is not on PATH. Install either.")


main()
