# This machine, on all its cores.
cores: all
software-deployment-method: [conda]
