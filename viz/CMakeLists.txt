nearfar_library(viz . PUBLIC nearfar_analysis Qt6::Widgets PRIVATE Qt6::OpenGL Qt6::Xml)
set_target_properties(nearfar_viz PROPERTIES AUTOMOC ON)
