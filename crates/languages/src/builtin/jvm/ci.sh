# needs: javac:default-jdk-headless
javac -Xlint:all,-serial,-path,-auxiliaryclass -Werror -proc:none -d "$LINTERS/classes" ./*.java
