add_subdirectory(experiment)
add_subdirectory(extract)
add_subdirectory(device)
add_subdirectory(sim)
