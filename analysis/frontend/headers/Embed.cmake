# Writes OUTPUT, a C++ table of the files under FOLDER. Run with `cmake -P`.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*.h ${FOLDER}/*.inc ${FOLDER}/names.txt)
set(table "")
foreach(name ${names})
  file(READ ${FOLDER}/${name} text)
  string(APPEND table "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${table}")
