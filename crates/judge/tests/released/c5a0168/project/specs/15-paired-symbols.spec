# One line of text, spaces and all, in which & and | come in pairs.
# legal: (x) &&&&  y||z
# illegal: x &&& y
text: line(1..10^6, pattern = "([A-Za-z0-9 <>()$?+_]|&&|\|\|)+")
