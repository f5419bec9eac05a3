print(max(
