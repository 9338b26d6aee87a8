from motorig.cli import main

main()
