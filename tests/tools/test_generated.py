import runpy
from pathlib import Path


def test_generated_files_match_the_schema():
    generate = runpy.run_path(Path(__file__).parents[2] / "tools/generate.py")
    for path, text in generate["generated_files"]().items():
        assert path.read_text() == text, "run tools/generate.py"
