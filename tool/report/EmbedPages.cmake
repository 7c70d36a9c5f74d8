# Writes a {name, text} pair to OUTPUT for each file in PAGES.
set(pairs "")
foreach(page ${PAGES})
  get_filename_component(name "${page}" NAME_WE)
  file(READ "${page}" text)
  string(APPEND pairs "{\"${name}\", R\"dcu-page(${text})dcu-page\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${pairs}")
