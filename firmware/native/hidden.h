// Included before every file. Hidden declarations are reached relative to the program counter, with no offset table.
#pragma GCC visibility push(hidden)
