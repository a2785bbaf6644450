"""Reading and writing files and running programs, with what each operating system needs."""
