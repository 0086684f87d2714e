# cmake -DROOT=FOLDER -DSTAGE=NAME -DEARLIER=NAME,... -P CheckIncludes.cmake
# Fails if a file under ROOT/STAGE includes one under ROOT that is not in that stage or an earlier one.
cmake_minimum_required(VERSION 3.22)

string(REPLACE "," "|" allowed "${STAGE},${EARLIER}")
set(directive "^ *# *include *[\"<]([^\">]+)[\">].*")
file(GLOB_RECURSE files RELATIVE "${ROOT}"
  "${ROOT}/${STAGE}/*.[ch]" "${ROOT}/${STAGE}/*.cpp" "${ROOT}/${STAGE}/*.def")

foreach(file IN LISTS files)
  cmake_path(GET file PARENT_PATH folder)
  file(STRINGS "${ROOT}/${file}" names REGEX "${directive}")
  list(TRANSFORM names REPLACE "${directive}" "\\1")
  foreach(name IN LISTS names)
    # The places where the compiler looks.
    foreach(path IN ITEMS "${ROOT}/${folder}/${name}" "${ROOT}/${name}" "${ROOT}/../${name}")
      file(RELATIVE_PATH included "${ROOT}" "${path}")
      if(EXISTS "${path}" AND NOT included MATCHES "^(\\.\\.|${allowed})/")
        message(SEND_ERROR "${file} includes ${included}, which is of a later stage")
      endif()
    endforeach()
  endforeach()
endforeach()
