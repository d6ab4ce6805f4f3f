find_program(CURL_PROGRAM curl)
find_program(JQ jq)
if(NOT CURL_PROGRAM OR NOT JQ)
  bloomline_leave_out("the service's tests" "curl and jq (Debian: curl jq)")
endif()

function(bloomline_add_service_test name)
  add_test(NAME service_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh"
           $<TARGET_FILE:bloomline-serve> "${PROJECT_SOURCE_DIR}/integration/service/deploy")
  set_tests_properties(service_${name} PROPERTIES TIMEOUT 120)
endfunction()

foreach(name routes refusals running limits log)
  bloomline_add_service_test(${name})
endforeach()

find_program(PROMTOOL promtool)
if(NOT PROMTOOL)
  bloomline_leave_out("the test of metrics and alerts" "promtool (Debian: prometheus)")
endif()
bloomline_add_service_test(monitoring)
set_tests_properties(service_monitoring PROPERTIES ENVIRONMENT "PROMTOOL=${PROMTOOL}")
