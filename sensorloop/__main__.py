from sensorloop.cli import main

main()
