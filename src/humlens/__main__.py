from humlens.cli import main

main()
