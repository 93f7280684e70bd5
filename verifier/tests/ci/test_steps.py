import re
import subprocess

from harness.programs import ROOT, environment, script


def run_steps(body):
    path = script("steps", f"exec bash -ec 'source \"{ROOT}/ci/steps.sh\"; {body}'")
    variables = environment(PLUMBLINE_STEPS=None)
    done = subprocess.run([path], capture_output=True, text=True, env=variables, check=False)
    return done.returncode, re.findall(r"(?m)^ +\d+:\d\d  (.*)$", done.stdout)


def test_the_table_has_the_steps_of_a_script_that_is_called():
    script("inner", f"exec bash -ec 'source \"{ROOT}/ci/steps.sh\"; step two true'")
    exit_code, rows = run_steps("step one true; ./inner; step three true")
    assert (exit_code, rows[:-1]) == (0, ["one", "two", "three"])
    assert rows[-1].startswith("in all")


def test_a_failure_anywhere_in_a_step_ends_the_run_and_is_in_the_table():
    exit_code, rows = run_steps("work() { quietly false; true; }; step one work; step two true")
    assert (exit_code, rows[:-1]) == (1, ["one (failed)"])
