from meetsum_cli import main

main()
