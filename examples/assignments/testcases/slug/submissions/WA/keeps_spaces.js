console.log(process.argv[2].toLowerCase());
