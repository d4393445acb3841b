import ctypes
import random

from limbsmith.emit.tables import table_files
from limbsmith.toolchain.compiler import find_compiler


def test_arrays_of_any_length_compile_to_their_bytes(tmp_path):
    arrays = {f"of{n}": random.Random(n).randbytes(n) for n in (1, 95, 96, 97, 4096)}
    arrays["edges"] = b"\xee" * 32 + b"\xff" * 32 + bytes(32)
    for name, text in table_files("my", "table", arrays, "a test").items():
        (tmp_path / name).write_text(text)
    compiler = find_compiler(flags="-std=c11 -pedantic -Wall -Wextra -Werror")
    built = ctypes.CDLL(str(compiler.shared_library(tmp_path / "t.so", tmp_path / "table.c")))
    for key, data in arrays.items():
        assert (ctypes.c_char * len(data)).in_dll(built, f"my_table_{key}").raw == data
