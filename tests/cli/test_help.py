import subprocess
import sys

from sensorloop.cli import COMMANDS

LISTS_WHAT_IT_IMPORTED = """
import sys
from sensorloop.cli import main
main(sys.argv[1:], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""


def test_the_list_of_commands_imports_no_heavy_library():
    command = [sys.executable, "-c", LISTS_WHAT_IT_IMPORTED, "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)

    assert [line.split()[0] for line in done.stdout.partition("Commands:\n")[2].splitlines()] == list(COMMANDS)
    assert not {"anthropic", "ghapi", "gql", "httpx2", "jinja2", "pydantic", "rich"} & set(done.stderr.split())
