nearfar_library(viz . PUBLIC nearfar_analysis Qt6::Widgets PRIVATE Qt6::OpenGL)
