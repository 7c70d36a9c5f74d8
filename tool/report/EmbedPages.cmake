# Writes a {path, text} pair to OUTPUT for each file in PAGES, with paths that start at ROOT.
set(pairs "")
foreach(page ${PAGES})
  file(RELATIVE_PATH name "${ROOT}" "${page}")
  file(READ "${page}" text)
  string(APPEND pairs "{\"${name}\", R\"dcu-page(${text})dcu-page\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${pairs}")
