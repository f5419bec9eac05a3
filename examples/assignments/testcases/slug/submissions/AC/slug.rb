puts ARGV[0].downcase.tr(" ", "-")
