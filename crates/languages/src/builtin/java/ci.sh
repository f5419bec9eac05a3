# needs: /usr/share/java/junit-jupiter-api.jar:junit5
javac -Xlint:all,-serial,-path,-auxiliaryclass -Werror -proc:none -cp '/usr/share/java/*' -d "$LINTERS/classes" ./*.java
