# needs: /usr/share/java/junit-jupiter-api.jar:junit5 /usr/share/java/assertj-core.jar:libassertj-core-java
javac -Xlint:all,-serial,-path,-auxiliaryclass -Werror -proc:none -cp '/usr/share/java/*' -d "$LINTERS/classes" testing/*.java
