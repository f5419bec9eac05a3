# needs: mcs:mono-mcs
