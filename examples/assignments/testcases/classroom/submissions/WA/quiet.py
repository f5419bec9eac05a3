print(f"Hello, {input()}")
