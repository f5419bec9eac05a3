# needs: ruby:ruby
