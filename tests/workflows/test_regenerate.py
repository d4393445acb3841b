from limbsmith.workflows.regenerate import main

KERNELS = """
[[kernel]]
name = "small"
field = "2^127 - 1"
targets = ["portable64"]
functions = ["mul"]
"""


def test_the_check_catches_an_edited_a_missing_and_a_stray_file(tmp_path, capsys):
    (tmp_path / "kernels.toml").write_text(KERNELS)
    generated, check = tmp_path / "generated", [str(tmp_path), "--check"]
    assert main([str(tmp_path)]) == 0
    assert main(check) == 0
    source = generated / "small_portable64.c"
    source.write_text(source.read_text().replace(" + ", " - ", 1))
    (generated / "small_portable64.h").unlink()
    (generated / "stray.c").touch()
    assert main(check) == 1
    assert "small_portable64.h, small_portable64.c, stray.c" in capsys.readouterr().err
    assert main([str(tmp_path)]) == 0
    assert main(check) == 0
