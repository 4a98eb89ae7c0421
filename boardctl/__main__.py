from boardctl.cli import main

main(prog_name="boardctl")
